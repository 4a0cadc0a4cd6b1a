version: "3.1"

rules:
  - rule: greet
    steps:
      - intent: greet
      - action: utter_greet

  - rule: say goodbye
    steps:
      - intent: goodbye
      - action: utter_goodbye

  - rule: accept thanks
    steps:
      - intent: thanks
      - action: utter_thanks

  - rule: answer a common question
    steps:
      - intent: faq
      - action: utter_faq

  - rule: ask again
    steps:
      - intent: nlu_fallback
      - action: utter_please_rephrase

  - rule: start booking a ticket
    steps:
      - intent: book_ticket
      - action: ticket_form
      - active_loop: ticket_form

  - rule: finish booking a ticket
    condition:
      - active_loop: ticket_form
    steps:
      - action: ticket_form
      - active_loop: null
      - slot_was_set:
          - requested_slot: null
      - action: utter_ticket
