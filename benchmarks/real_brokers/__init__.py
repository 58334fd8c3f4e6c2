"""Plays scenarios against real brokers, with a timer as the job."""
