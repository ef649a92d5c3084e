# Why a scripted model fails. It needs no key: see docs/measures.md.
name: Why it fails
benchmark: induction
config_path: models.json
model: scripted
dataset: caesar
mode: cot
noise_ratio: [0, 0.1, 0.3]
limit: 40
