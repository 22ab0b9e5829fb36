units:
{units}
special:
  - id: lab ; name: Lab ; color: 8fb8c9 ; order: 90
  - id: none ; name: No unit ; color: c8b48a ; order: 99
