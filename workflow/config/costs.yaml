costs:
  other network:
    seconds: {once: 3, rows*labels: 2.0e-06, rows: 0.001}
    gpu_seconds: {once: 3, rows*labels: 2.0e-06, rows: 0.001}
    mb: {once: 500}
  other multilabel:
    seconds: {once: 1, rows*labels: 5.0e-07}
    mb: {once: 350}
  other binary:
    seconds: {once: 1, rows: 0.0005}
    mb: {once: 400}
  scoring multilabel:
    seconds: {once: 0.5, test_rows*labels: 5.0e-07}
  scoring binary:
    seconds: {once: 0.5, test_rows*pipelines: 1.0e-05}
