"""Which links are citations: those that a person chose, in a text or in a blogroll."""
