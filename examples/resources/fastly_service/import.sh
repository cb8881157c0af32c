# The active version, or else the latest.
terraform import fastly_service.www SERVICE_ID

# A given version. If it is not the active one, state gets activate = false.
terraform import fastly_service.www SERVICE_ID@12
