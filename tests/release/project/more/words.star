READERS = ["cat", "true"]
