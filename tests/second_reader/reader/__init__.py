"""A second reading of the checker's language, written from its documentation. It shares no code with it."""
