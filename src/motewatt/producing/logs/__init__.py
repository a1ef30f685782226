"""Energy counters in Contiki and Cooja logs. A dialect is what is printed, and a wrapper its prefix."""
