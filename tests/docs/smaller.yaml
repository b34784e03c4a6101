# Overrides that make a bundled pipeline quick, and give it an example file in place of real data.
compare_estimators: repeats=2 data.n=40
early_stopping: repeats=2 data.n=40
fig01_08_09_real: data.path=pictures.idx analyses.subsample_spectra.sizes=[50,100] analyses.eigenvector_overlaps.sizes=[100] analyses.eigenvector_overlaps.modes=[1,3]
fig02a_07_modes: data.n=20 estimators.steps.trainer.steps=200 estimators.symmetric.trainer.steps=200
fig03_12_overfitting: repeats=2 data.n=20
fig04_16_optima: repeats=1 data.n=20 sweep.data.rho=[0.6,2.8]
fig04a_theory_in_time: repeats=2 data.n=25
fig04c_16a_penalties: repeats=2 data.n=20
fig05_corrections: repeats=1 data.n=20
fig10_rotation: data.n=20 estimators.steps.trainer.steps=200
fig13_spiked: repeats=2 data.n=20
fig14_15_real_spectrum: data.of.path=pictures.idx data.n=20
ising_early_stopping: repeats=1 data.side=3 data.samples=250
ising_generation: data.side=3 data.samples=250 estimators.machine.trainer.checkpoints=3
ising_large_lattice: data.side=4
ising_mode_fits: data.side=4
ising_modes: data.side=3 data.samples=250
ising_spectra: data.side=4 data.population=2000
score_overfitting: repeats=1 data.samples=50
score_width: repeats=1 'sweep.estimators.trained.model.width,estimators.kernel.model.width=[[8,8],[16,16]]'
stein_other_spectra: repeats=1 sweep.data.rho=[2.8]
stein_table: repeats=1 data.rho=2.8
genome: data.path=genome.hapt.gz estimators.rbm.model.hidden=4 estimators.rbm.trainer.steps=200 estimators.rbm.trainer.checkpoints=6 estimators.rbm.trainer.sampler.chains=32
images: data.path=pictures.idx estimators.rbm.model.hidden=4 estimators.rbm.trainer.steps=200 estimators.rbm.trainer.checkpoints=6 estimators.rbm.trainer.sampler.chains=32
one_pattern: data.n=40 data.samples=500
two_patterns: data.n=40 data.samples=500
scaling: sweep.data.n=[20,30,40] data.samples=500 estimators.rbm.trainer.checkpoints=40
