"""Each command's work from start to end: run, analyse, publish. The front ends call these."""
