"""What makes traces: the engines, and the reader of logs."""
