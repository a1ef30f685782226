# What this engine can do. src/motewatt/values/engines.py explains the keys.
format: 1
title: Cooja
optional: true
boards: [z1]
timings: [mspsim]
