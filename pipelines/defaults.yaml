# What `ebmlab fit` and `ebmlab score` use unless they are told otherwise.
data: file
recipes:
  real: gaussian
  binary: ising
  moments: gaussian_couplings    # a covariance has no rows to hold out
