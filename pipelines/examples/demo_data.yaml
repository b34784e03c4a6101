# Saves a sparse Gaussian network as a model, from which `./dev demo` draws the file that it fits.
version: 1
seed: 1
data: {use: gaussian_sparse, n: 60, samples: .inf}
estimators:
  law: {model: gebm, trainer: closed_form}
save_model: true
