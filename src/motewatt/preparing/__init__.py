"""From a point to a job: apps, ciphers, builds and layouts."""
