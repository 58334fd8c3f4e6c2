"""QTI 1.2 as Canvas writes it: one XML file, a quiz export or a whole course export."""
