"""The one engine that trains transformers. Importing any module here but `plan` loads torch."""
