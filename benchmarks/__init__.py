"""Measures Topoi against its peers and its targets. Run one with `python -m benchmarks NAME`."""
