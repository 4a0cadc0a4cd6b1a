# Answers for the retrieval intent faq. The policies are fictional.
# This data is model-written and model-labelled.
version: "3.1"

responses:
  utter_faq/refund:
    - text: 在订单详情页点“申请退款”即可，款项会在三个工作日内原路退回，手续费以页面显示为准。
  utter_faq/invoice:
    - text: 订单完成后，在订单详情页点“开发票”，填好抬头和税号，电子发票会发到您的邮箱。
  utter_faq/hours:
    - text: 我们每天 8:00 至 22:00 营业，节假日照常。
  utter_faq/human:
    - text: 在“我的”页面点“联系客服”，就能找到人工客服。
