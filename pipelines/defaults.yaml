# What `ebmlab fit` and `ebmlab score` use unless they are told otherwise.
data: file
recipes:
  real: gaussian
  binary: ising
