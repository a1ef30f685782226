"""The leak check: whether an operation's cycles, branches or addresses depend on its key or its plaintext."""
