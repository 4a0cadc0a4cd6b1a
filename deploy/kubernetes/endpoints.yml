# Rasa's model server protocol: any web server that sends ETags will do.
models:
  url: ${MODEL_URL}
  wait_time_between_pulls: 30
