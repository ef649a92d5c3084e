# Does a player seek to confirm its hypothesis, or to refute it? It needs no key:
#
#   rulelab run examples/confirmation.yaml
#   rulelab contrast --between model --measure positiveTests
name: Confirmation
benchmark: wilt

# Both are program searches. `baseline` runs the test on which its hypotheses disagree most.
# `baseline-strict` only tests what it expects to be true. Add your own models to place them beside these.
model: [baseline, baseline-strict]
split: full
