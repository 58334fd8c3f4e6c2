"""Moodle XML, in and out, and the conventions that it shares with GIFT."""
