"""ProbLog programs. The `problog` package parses and grounds them; compiling, evaluating and learning are here."""
