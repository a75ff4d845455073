"""The two learners, which know no language: fitted by CRFsuite and LIBSVM, run from exported weights."""
