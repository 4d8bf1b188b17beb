export const MAX_CHARACTERS = 8000; // as in mathlib/notes/language.py
export const TOO_LONG = `is too long: the limit is ${MAX_CHARACTERS.toLocaleString("en")} characters`;
