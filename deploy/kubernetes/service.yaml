apiVersion: v1
kind: Service
metadata:
  name: mingbai
spec:
  selector:
    app.kubernetes.io/name: mingbai
  ports:
    - {name: http, port: 5005, targetPort: http}
