# Section 7: wide networks train as their tangent kernel predicts.
# Look for the gap between the two scores, and the kernel's drift, to fall as the width grows, and
# for the solid curves of real training to close in on the dashed ones of the kernel.
version: 1
title: Real training against the tangent kernel
seed: 1
repeats: 5
sweep:
  estimators.trained.model.width,estimators.kernel.model.width: [[32, 32], [256, 256], [2048, 2048]]
data: {use: gaussian_mixture, samples: 100, population: 500}
estimators:
  trained:
    model: score_ebm
    trainer: {use: score_matching, learning_rate: 0.1, steps: 1000,
              checkpoints: [20, 50, 100, 200, 500]}
    metrics: [ntk_gap, kernel_drift]
  kernel:
    model: score_ebm
    trainer: {use: ntk_flow, times: [2, 5, 10, 20, 50, 100]}
metrics: [score_error]
plots:
  - name: score_error
    x: time
    y: score_error
    color: estimators.trained.model.width
    log: x
    layers:
      - {where: {estimator: trained}, label: trained}
      - {where: {estimator: kernel}, label: kernel, style: dashed}
  - {name: gap, x: estimators.trained.model.width, x_label: width, y: [ntk_gap, kernel_drift],
     color: metric, style: lines_points, log: xy}
