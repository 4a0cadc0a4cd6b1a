# A dialogue on top of the demo bot's intents and entities. This data is model-written.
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
  # Core has no NLU data to learn this from.
  - faq: {is_retrieval_intent: true}

entities:
  - city: {roles: [departure, destination]}
  - transport

slots:
  departure:
    type: text
    influence_conversation: false
    mappings:
      - {type: from_entity, entity: city, role: departure}
      - {type: from_entity, entity: city, conditions: [{active_loop: ticket_form, requested_slot: departure}]}
  destination:
    type: text
    influence_conversation: false
    mappings:
      - {type: from_entity, entity: city, role: destination}
      - {type: from_entity, entity: city, conditions: [{active_loop: ticket_form, requested_slot: destination}]}
  transport:
    type: text
    influence_conversation: false
    mappings:
      - {type: from_entity, entity: transport}

forms:
  ticket_form:
    required_slots: [departure, destination, transport]

actions:
  - utter_faq

responses:
  utter_greet:
    - text: 你好！我可以帮你订票。
  utter_goodbye:
    - text: 再见，一路顺风！
  utter_thanks:
    - text: 不客气。
  utter_ask_departure:
    - text: 从哪里出发？
  utter_ask_destination:
    - text: 要去哪里？
  utter_ask_transport:
    - text: 想怎么去？
      buttons:
        - {title: 坐高铁, payload: '/book_ticket{{"transport": "高铁"}}'}
        - {title: 坐飞机, payload: '/book_ticket{{"transport": "飞机"}}'}
  utter_ticket:
    - text: 好的，从{departure}到{destination}的{transport}。
  utter_restart:
    - text: 我们重新开始。
  utter_please_rephrase:
    - text: 我没太明白，能换个说法吗？
  # Core says this when no rule applies, and when the NLU server refuses it.
  utter_default:
    - text: 抱歉，这个我暂时办不了。
  # mingbai chooses among these, and Core supplies the words.
  utter_faq/refund:
    - text: 在订单详情页点“申请退款”即可。
  utter_faq/invoice:
    - text: 在订单详情页点“开发票”即可。
  utter_faq/hours:
    - text: 我们每天 8:00 至 22:00 营业。
  utter_faq/human:
    - text: 在“我的”页面点“联系客服”即可。
