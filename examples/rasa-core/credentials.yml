# Serves POST /webhooks/rest/webhook.
rest:
