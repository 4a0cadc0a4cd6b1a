# Domain of the demo bot.
# This data is model-written and model-labelled.
version: "3.1"

intents:
  - greet
  - goodbye
  - thanks
  - affirm
  - deny
  - ask_weather
  - book_ticket
  - book_hotel
  - order_drink
  - check_order
  - set_reminder
  - play_music
  - faq

entities:
  - city:
      roles: [departure, destination]
  - date
  - transport
  - room_type
  - drink:
      groups: ["1", "2"]
  - size:
      groups: ["1", "2"]
  - order_id
  - clock
  - task
  - genre
  # Resolved without examples, by DucklingEntityExtractor.
  - time
  - duration
  - number
  - amount-of-money

responses:
  utter_greet:
    - text: 你好！我可以查天气、订票、订酒店、点饮料、查订单、设提醒和放音乐。
  utter_goodbye:
    - text: 再见，一路顺风！
  utter_thanks:
    - text: 不客气。
  utter_please_rephrase:
    - text: 我没太明白，能换个说法吗？
