apiVersion: apps/v1
kind: Deployment
metadata:
  name: mingbai
  labels:
    app.kubernetes.io/name: mingbai
spec:
  # The autoscaler sets the number of replicas.
  selector:
    matchLabels:
      app.kubernetes.io/name: mingbai
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 25%}
  template:
    metadata:
      labels:
        app.kubernetes.io/name: mingbai
    spec:
      # A Service named mingbai would otherwise set MINGBAI_PORT=tcp://..., which is also --port.
      enableServiceLinks: false
      automountServiceAccountToken: false
      # Longer than the preStop sleep and the 25 s of --drain-timeout together.
      terminationGracePeriodSeconds: 35
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: mingbai
      containers:
        - name: mingbai
          image: mingbai
          # In /app, the image's demo bot would make a replica ready before its own model came.
          workingDir: /tmp
          ports:
            - {name: http, containerPort: 5005}
          env:
            # One for each core that is requested, rather than for each core of the node.
            - name: MINGBAI_WORKERS
              valueFrom:
                resourceFieldRef: {resource: requests.cpu}
          envFrom:
            - configMapRef: {name: mingbai-settings}
            # MINGBAI_AUTH_TOKEN, and the credentials of the model server or the bucket.
            - secretRef: {name: mingbai}
          # A replica that waits for its model is alive; restarting it would not bring one.
          startupProbe:
            httpGet: {path: /health/live, port: http}
            periodSeconds: 1
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /health/live, port: http}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /health/ready, port: http}
            periodSeconds: 2
            timeoutSeconds: 2
          lifecycle:
            # Requests keep coming until every proxy has dropped this replica.
            preStop:
              sleep: {seconds: 5}
          resources:
            requests: {cpu: "2", memory: 512Mi}
            # A swap holds two models for a moment.
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: endpoints, mountPath: /etc/mingbai, readOnly: true}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: endpoints
          configMap: {name: mingbai-endpoints}
        - name: tmp
          emptyDir: {sizeLimit: 256Mi}
