version: 1
plugin_path: build
data: {use: file, path: sample.txt}    # `file` finds the reader by the content
estimators:
  plain: {model: gebm, trainer: closed_form}
metrics: [train_log_likelihood]
outputs: [edges]
