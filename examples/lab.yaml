# A sample in a cryostat, with a magnet, a filter wheel and a gate voltage.
axes:
  temp: [2, 4, 10, 20, 50]        # K
  field: -1:1:0.25                # T
  filter: [clear, red, green, blue]
  gate: 0:1:0.5                   # V
ring: filter
rate: {temp: 30s, field: 4m}      # for each kelvin, and each tesla
settle: {temp: 5m}
cost: {filter: 2s, gate: 0}
