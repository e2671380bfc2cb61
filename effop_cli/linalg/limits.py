"""The sizes at which dense LAPACK gives way to an iterative solver, or to a refusal.

Read them as `limits.NAME`, so that a test can move one for the whole package.
"""

# Up to this size LAPACK finds every eigenpair sooner than Lanczos finds a few.
DENSE_EIGENPAIRS = 300

# From this many pairs on, Lanczos spends more on its dense work than on products with the text.
SQUARED_PAIRS = 150

# A complete eigendecomposition takes about a second here, and is then exact at any λ and rank.
SMALL_SIDE = 1500

# A tags × tags matrix of this size takes 200 MB. Only what is dense by nature is refused past it.
DENSE_TAGS = 5000

# Inside the hidden spectrum no iterative solver is safe, so a minute of LAPACK is worth the wait.
DENSE_HIDDEN = 6000

# With fewer tags than this, a solve for each costs little more than trying a sketch of the text.
SKETCHED_TAGS = 400
