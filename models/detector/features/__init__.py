"""From a page's reading to the numbers that the detector weighs."""
