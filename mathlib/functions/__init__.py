"""The numeric functions, with their helpers and input checks. Import them from `mathlib` itself."""
