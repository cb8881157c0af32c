terraform import fastly_service_backend.origin SERVICE_ID/1/origin
