format: jb-book
root: chapters/index
parts:
  - caption: Before the first class
    chapters:
      - file: chapters/getting-started
      - file: chapters/calendar
      - file: chapters/python-primer
      - file: chapters/teachers-guide
  - caption: Foundations
    numbered: 3
    chapters:
      - file: chapters/01-supervised-learning
      - file: chapters/02-risk
      - file: chapters/03-consistency
      - file: chapters/04-neighbours
  - caption: Estimating probabilities
    numbered: 3
    chapters:
      - file: chapters/05-mixtures
      - file: chapters/06-logistic
      - file: chapters/07-trees
  - caption: Drawing boundaries
    numbered: 3
    chapters:
      - file: chapters/08-svm
      - file: chapters/09-kernels-networks
      - file: chapters/10-surrogate-losses
  - caption: Beyond two equal classes
    numbered: 3
    chapters:
      - file: chapters/11-imbalanced-multiclass
      - file: chapters/12-case-studies
  - caption: Going further
    numbered: 3
    chapters:
      - file: chapters/13-file-to-decision
      - file: chapters/14-probabilities-sets-shift
      - file: chapters/15-generalisation
      - file: chapters/16-rates
  - caption: Appendices
    chapters:
      - file: chapters/notation
      - file: chapters/formulas
      - file: chapters/pitfalls
      - file: chapters/r-to-python
      - file: chapters/to-scikit-learn
      - file: chapters/glossary
      - file: chapters/library
      - file: chapters/references
      - file: genindex
  - caption: Exercises
    chapters:
      - file: exercises/index
        sections:
          - glob: exercises/[0-9]*
      - file: exercises/drills/index
        sections:
          - glob: exercises/drills/[0-9]*
      - file: exercises/solutions/index
        sections:
          - glob: exercises/solutions/[0-9]*
      - file: exercises/tp/tp
        sections:
          - file: exercises/tp/solution
      - file: exercises/exams/index
        sections:
          - glob: exercises/exams/[0-9]*
