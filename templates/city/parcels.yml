repos:
lab: []
