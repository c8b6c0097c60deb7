# Invented models for simulated runs. None of them exists, and their results say nothing about any real model.
models:
  - {id: sim/alder-max, name: Alder Max, role: competitor, price: {input: 9, output: 36}}
  - {id: sim/birchwood-pro, name: Birchwood Pro, role: competitor, price: {input: 4, output: 20}}
  - {id: sim/cedarline-3, name: Cedarline 3, role: competitor, price: {input: 2.5, output: 10}}
  - {id: sim/dogwood-large, name: Dogwood Large, role: competitor, price: {input: 5, output: 15}}
  - {id: sim/elmstead-flash, name: Elmstead Flash, role: competitor, price: {input: 0.4, output: 2.4}}
  - {id: sim/firgrove-70b, name: Firgrove 70B, role: competitor, price: {input: 0.9, output: 3}}
  - {id: sim/ginkgo-mini, name: Ginkgo Mini, role: competitor, price: {input: 0.3, output: 1.2}}
  - {id: sim/hazelmere-nano, name: Hazelmere Nano, role: competitor, price: {input: 0.1, output: 0.4}}
  - {id: sim/juniper-judge, name: Juniper Judge, role: judge, price: {input: 1.5, output: 8}}
  - {id: sim/kapok-judge, name: Kapok Judge, role: judge, price: {input: 2, output: 6}}
  - {id: sim/larchmont-judge, name: Larchmont Judge, role: judge, price: {input: 0.8, output: 3}}
