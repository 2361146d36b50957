"""The built-in tables; installed as perceptron_lab.datasets."""
