"""The command line: takes arguments, calls one function, shows the result."""
