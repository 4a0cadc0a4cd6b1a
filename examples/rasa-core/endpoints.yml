nlu:
  # Such as http://localhost:5005, or http://localhost:5005/models/NAME for one model of many.
  url: ${NLU_URL}
  # mingbai's --auth-token.
  token: ${NLU_TOKEN}
