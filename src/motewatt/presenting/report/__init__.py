"""The HTML report. Each module in sections/ reads the results and returns blocks; page.py lays them out."""
