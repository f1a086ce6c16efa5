# The unit and end-to-end tests, which need only Node and Python.
npm test
