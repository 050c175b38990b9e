# What applies when no trusted file calls a posture or `defaults`.
load("@std//postures.star", "cautious")

cautious()
