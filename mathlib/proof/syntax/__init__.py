"""The statement language: text to trees, and trees back to text. No algebra happens here."""
