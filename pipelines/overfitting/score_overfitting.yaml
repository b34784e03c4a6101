# Section 7: a nonlinear energy overfits in time, as the Gaussian model does.
# Look for the minimum of the score error, which comes later and lies lower with more rows M, while
# the training loss only falls. The marks are the stops chosen by 5-fold cross-validation.
version: 1
title: Overfitting of a score-matching model
seed: 1
repeats: 20
sweep:
  data.samples: [50, 100, 400]
data: {use: gaussian_mixture, radius: 2, sigma: 0.5}
estimators:
  kernel:
    model: {use: score_ebm, width: 64}
    trainer: {use: ntk_flow, times: {log: [0.1, 1e5, 37]}}
    select: {by: test_score_loss, folds: 5}
    metrics: [{use: tangent_spectrum, count: 60, at: kept}]
  gaussian: {model: gebm, trainer: closed_form}
metrics: [score_error, train_score_loss, test_score_loss]
plots:
  - name: score_error
    log: xy
    color: data.samples
    layers:
      - {x: time, y: score_error, where: {estimator: kernel}}
      - {y: score_error, from: results, style: hline, color: black, label: Gaussian model,
         where: {estimator: gaussian, data.samples: 100}}
  - {name: losses, x: time, y: [train_score_loss, test_score_loss], color: data.samples,
     panel: metric, log: x, where: {time: {at_most: 1e4}}}
  - {name: rates, x: index, y: tangent_spectrum, color: data.samples, log: y}
