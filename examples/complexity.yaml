# Does noise hurt longer rules more? It needs no key. First make its dataset:
#   rulelab datasets generate examples/generators/chain.py --option k=2,3,4 --size 20 --name chain
benchmark: induction
name: Complexity
model: baseline
dataset: chain
noise_ratio: [0, 0.3]
